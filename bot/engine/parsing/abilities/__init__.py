"""The ability language, which attacks, abilities, extra damage and a server's conditions are all typed in.

`grammar` cuts text into phrases, `drafts` gathers those into parts, and `settling` decides what the parts
leave unsaid. `entries` finds the name and runs those steps, and `writing` turns the result back into text.
"""
