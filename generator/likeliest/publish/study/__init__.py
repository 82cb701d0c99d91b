"""Turns the study's runs into what its page says: findings, verdicts on the course's claims, and tables."""
