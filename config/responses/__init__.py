"""Sheets of recorded answers, people × items."""
