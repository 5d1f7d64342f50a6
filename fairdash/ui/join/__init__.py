"""Puts the phones' page, which is in `rooms/phone/`, on the dashboard's server."""
