"""Lets `twistd xatrobots` find the server."""

from twisted.application.service import ServiceMaker

xatrobots = ServiceMaker("xatrobots", "xatro.tap", "Host games that programs play.", "xatrobots")
