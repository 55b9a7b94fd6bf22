"""Declaring settings, views, presets, exercises and topics."""
