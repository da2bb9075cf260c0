"""Runs a plain test without pytest, which takes longer to start than a launch's slices do to run.

pytest itself has listed the file, and has said which fixtures and parameters each test gets.
"""
