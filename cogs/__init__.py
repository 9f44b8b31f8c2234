"""One module for each family of commands: parse, submit, reply. The client loads every cog it finds here."""
