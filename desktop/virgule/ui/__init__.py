"""The Qt window. Widgets only display and forward; the work is done outside this package."""
