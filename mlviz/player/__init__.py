"""The Scene format, and the JavaScript that plays it. Nothing here knows machine learning."""
