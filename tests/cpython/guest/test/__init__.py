"""Holds our stand-in for test.support. The driver adds the folder of the real tests."""
