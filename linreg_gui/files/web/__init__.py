"""A scene or a lesson as one web page. Python draws and counts; the page only shows the result."""
