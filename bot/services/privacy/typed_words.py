"""Finds what members typed into a fight. Every word is stored with its author, so nothing is guessed."""

import hashlib
from collections.abc import Iterable
from functools import partial

from msgspec import Struct

from bot.engine.model.effects import Creature
from bot.engine.model.messages import Words, mentioned
from bot.engine.model.sheet import Attack, Sheet
from bot.engine.model.state import NOBODY, Combatant, Condition, pack
from bot.engine.parsing.abilities.vocabulary import vocabulary_of
from bot.engine.parsing.names import fold
from bot.engine.rules.ruleset import Ruleset
from bot.services.privacy.ability_words import Rewording, reworded, sheet_of
from bot.services.privacy.stored_rows import PackedRow
from bot.services.privacy.walk import visit
from bot.storage.entries import JournalEntry


class TypedWords:
    """All the words in a journal, by one member and by anyone else."""

    def __init__(self, rows: Iterable[PackedRow], member: int, rules: Ruleset) -> None:
        self.member = member
        self._rules = rules
        self._system_names = vocabulary_of(rules.sheet).known_names
        # The member's words in order of appearance, as the keys of dicts.
        self.own: dict[str, None] = {}
        # Those that name a combatant or a group, each with whether players have been told it.
        self.own_names: dict[str, bool] = {}
        # Those that the rules read as a condition, each with its value.
        self.own_conditions: dict[tuple[str, str], None] = {}
        self.others: set[str] = set()
        # The pools that sheets declare or use, and the folded conditions that they look for.
        self.own_pools: dict[str, None] = {}
        self.others_pools: set[str] = set()
        self.own_sought: set[str] = set()
        self.others_sought: set[str] = set()
        self._creatures_read: set[tuple[Creature, int]] = set()
        self._already_read: set[bytes] = set()
        for row in rows:
            visit((row.open_entry(), row.open_state()), self._read)

    def _read(self, part: Struct) -> bool:
        match part:
            case Words():
                self._add(part)
                return False
            case Condition():
                self._add(Words(part.name, part.author))
            case Attack():
                self._read_attack(part, on_sheet=False)
                return False
            case Sheet():
                self._read_sheet(part)
                return False
            case Combatant():
                if not self._is_new(part):
                    return False
                self._read_combatant(part)
            case JournalEntry():
                told = {who for event in part.events if not event.hidden for who in mentioned(event.text)}
                for who, name in part.names.items():
                    self._add_name(name, public=who in told)
        return True

    def _is_new(self, part: Sheet | Combatant | Attack) -> bool:
        """Tell whether something has yet to be read. Most of a state is the same as in the one before."""
        digest = hashlib.sha256(pack(part)).digest()
        known = digest in self._already_read
        self._already_read.add(digest)
        return not known

    def _read_sheet(self, sheet: Sheet) -> None:
        if self._is_new(sheet):
            for attack in sheet.attacks:
                self._read_attack(attack, on_sheet=True)

    def _read_attack(self, attack: Attack, *, on_sheet: bool) -> None:
        if on_sheet or self._is_new(attack):
            reworded(attack, NOBODY, partial(self._collector, on_sheet=on_sheet))

    def _collector(self, author: int, *, on_sheet: bool) -> Rewording:
        """Make a rewording that changes nothing, and notes each word as one member's."""
        is_own = author == self.member

        def words(text: str) -> str:
            self._add(Words(text, author))
            return text

        def condition(text: str, value: str) -> str:
            if is_own:
                self.own_conditions[text, value] = None
            return words(text)

        def sought(text: str) -> str:
            (self.own_sought if is_own else self.others_sought).add(fold(text))
            return words(text)

        def pool(name: str) -> str:
            # An attack under way may have taken its formula from someone else's weapon.
            if on_sheet:
                self._add_pool(name, author)
            return name

        return Rewording(words, condition, sought, pool, partial(self._read_creature, author))

    def _read_creature(self, author: int, creature: Creature) -> Creature:
        if (creature, author) not in self._creatures_read:
            self._creatures_read.add((creature, author))
            self._add(Words(creature.name, author))
            sheet = sheet_of(self._rules, creature, author)
            self._read_sheet(sheet)
            for pool in sheet.pools:
                self._add_pool(pool, author)
        return creature

    def _add_pool(self, name: str, author: int) -> None:
        if name in self._system_names:
            return
        if author == self.member:
            self.own[name] = self.own_pools[name] = None
        else:
            self.others_pools.add(name)

    def _read_combatant(self, who: Combatant) -> None:
        self._add_name(who.name_words)
        self._add_name(Words(who.group, who.author))
        self._add(who.side_words)
        for pool, author in who.pool_authors.items():
            self._add_pool(pool, author)
        if who.entrance:
            self._add(Words(who.entrance.folded_name, who.entrance.member))

    def _add_name(self, name: Words, *, public: bool = False) -> None:
        self._add(name)
        if name.text and name.author == self.member:
            self.own_names[name.text] = public or self.own_names.get(name.text, False)

    def _add(self, words: Words) -> None:
        if words.author != self.member:
            self.others.add(words.text)
        elif words.text:
            self.own[words.text] = None
