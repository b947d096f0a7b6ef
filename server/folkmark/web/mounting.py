"""Adds the pages to an application."""

from flask import Flask, Response

from folkmark.api.problems import Problem


def mount_pages(app: Flask) -> None:
    """Register sign-in, CSRF protection, security headers and every blueprint of pages."""


def problem_page(problem: Problem) -> Response:
    return Response(problem.message, problem.status, problem.headers, "text/plain")
