"""Apart from their senders, since every command connects them as it starts."""

from django.dispatch import Signal

# Sent with `corpus`, `ids` and `names` inside the transaction in which a user removes texts.
texts_removed = Signal()
# Sent with `corpus` when a combination loses a part, before its versions are deleted.
part_left = Signal()
# Sent with `corpus`, `old` and `new` before a field is renamed, or dropped if `new` is empty.
field_leaving = Signal()
