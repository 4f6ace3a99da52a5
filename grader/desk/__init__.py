"""The marking desk: a small web app on a results folder. It keeps every mark in the folder's history."""
