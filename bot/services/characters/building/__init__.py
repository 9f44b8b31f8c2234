"""The builder: unsaved drafts, ability templates, and edits to one ability."""
