"""Files that ship with Virgule: the punctuator, the icon and a sample recording."""
