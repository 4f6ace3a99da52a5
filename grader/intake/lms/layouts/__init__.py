"""How each LMS names the files of a download. Each module has `recognise(nodes)`, which gives None for another's."""
