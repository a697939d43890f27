"""The one kind of failure that users are shown."""


class VirguleError(Exception):
    """Its message is one line that names the file or device, and the cause."""
