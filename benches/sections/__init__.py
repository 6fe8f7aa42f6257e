"""A section is a function that measures, and yields each row as soon as it is known."""
