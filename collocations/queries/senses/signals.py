from django.dispatch import Signal

# Sent with `headword`. The entries answer with a `Division`, if the team has one.
team_division_wanted = Signal()
