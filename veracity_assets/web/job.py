"""A job's pages."""


class JobPages:
    pass
