from django.dispatch import Signal

# Sent with `tables` and `until`. The entries answer with `Verdicts`.
verdicts_wanted = Signal()
