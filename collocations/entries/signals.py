from django.dispatch import Signal

# Sent with `corpus` inside the transaction that changes what `decisions.verdicts` may give.
decided = Signal()
