"""A client for the Perennial daemon, a robot that connects to it, and a bridge from Gymnasium."""

from .client import Client, Instance, Job
from .gym import bridge, body_of
from .http import ApiError
from .robot import LinkError, Robot
from .streams import Stream

__all__ = ["ApiError", "Client", "Instance", "Job", "LinkError", "Robot", "Stream", "body_of",
           "bridge"]
