"""Veracity turns documents and claims into verdicts people can audit.

The public surface is the `veracity` command, the settings files, the warehouse's views and
`veracity_assets.definitions`. Every other module is internal.
"""
