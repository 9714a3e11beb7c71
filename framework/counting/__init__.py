"""From stored pages to counts: the mapper, its records, and the rows made of `aggregate`'s output."""
