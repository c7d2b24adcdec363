"""The files of the page, which `assembly` joins into one document."""
