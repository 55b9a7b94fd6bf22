"""Development tools: driving the app in a browser, and making the generated docs."""
