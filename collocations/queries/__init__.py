"""A query takes options and gives a result object. None sees a request or writes HTML."""
