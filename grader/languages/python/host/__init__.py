"""The folder that is put on the path of the Python host, and all of the grader that it can read."""
