"""Reads what the server sends to a browser."""

from google.protobuf.unknown_fields import UnknownFieldSet
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


def unpacked(frame):
    """The messages of a burst, as protobuf itself reads them, or else the frame's only one."""
    whole = ForwardMsg.FromString(frame)
    return [ForwardMsg.FromString(field.data) for field in UnknownFieldSet(whole)] or [whole]
