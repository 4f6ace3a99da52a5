def format_cents(cents):
    pass
