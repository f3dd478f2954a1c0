"""Tables in; reports, scripts and experiments out."""
