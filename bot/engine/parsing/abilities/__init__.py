"""The ability language, which attacks, abilities, extra damage and a server's conditions are all typed in.

`grammar` cuts text into phrases, and `rewording` puts them in the usual order. `splitting` and `filling`
gather them into parts, and `settling` decides what the parts leave unsaid. `entries` runs those steps, and
`writing` turns the result back into text.
"""
