"""Where the bundled program starts."""

from linreg_gui.cli.windowed import main

raise SystemExit(main())
