"""The models of manners of execution, their training and their file."""
