"""Training, evaluation and export of the punctuator."""
