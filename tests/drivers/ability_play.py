"""Random play in which everyone holds random abilities, and what must hold because of them.

For a long run on one ruleset: `for seed in range(500): AbilityChecker(RULES, seed).play(150)`.
"""

from msgspec.structs import replace

from bot.engine.abilities import creatures
from bot.engine.commands import act
from bot.engine.commands.attack import MakeAttack
from bot.engine.commands.duels import BeginDuel, Duellist
from bot.engine.commands.hp_and_conditions import RemoveCondition
from bot.engine.flow.reader import FightReader
from bot.engine.flow.steps import unpack_step
from bot.engine.model.state import Stakes
from bot.engine.parsing.sheets import read_sheet
from bot.engine.rules import roster
from tests.drivers.invariants import InvariantChecker
from tests.drivers.random_abilities import POOLS, random_ability
from tests.drivers.random_play import GM, PLAYERS, Move, MoveChooser


class AbilityChooser(MoveChooser):
    """Gives every newcomer abilities, and uses them more often than anything else."""

    def worded(self, text, user):
        """Give a sheet's text as one member types it."""
        return text

    def lines(self, preset, user):
        made = [random_ability(self.rules, self.random, f"Knack{letter}") for letter in "ABCD"]
        attacks = "; ".join([preset.attacks, *made])
        return self.worded(f"{preset.stats}, {POOLS}", user), self.worded(attacks, user)

    def ability(self):
        return self.worded(random_ability(self.rules, self.random, self.any(("KnackA", "Gift"))), GM)

    def join(self, user):
        command = super().join(user).command
        preset = next(each for each in self.rules.sheet.presets if each.name == command.name)
        return Move(user, replace(command, sheet=read_sheet(self.rules, *self.lines(preset, user))))

    def add(self):
        stats, attacks = self.lines(self.any((self.rules.sheet.foe, *self.rules.sheet.presets)), GM)
        return replace(super().add(), stats=stats, attacks=attacks)

    def move(self):
        fight = self.fight
        if fight.ended or not fight.combatants or self.maybe(0.35, True):
            return super().move()
        if fight.questions and self.maybe(0.7, True):
            return self.answer()
        return self.any((self.use, self.use, self.use, self.end_turn))()

    def use(self):
        who = self.actor()
        usable = [each.name for each in who.sheet.attacks if each.is_active]
        usable += [each.name for each in (creatures.DROP_FORM,) if who.form]
        if not usable:
            return self.attack()
        name, target = self.any(usable), self.naming(self.target(who))
        commands = (MakeAttack(target, name, who.id), act.Act(name, self.maybe(0.4, target), who.id))
        return Move(who.owner, self.any(commands))

    def duel(self):
        """Give the command that begins a duel between the first two players."""
        joins = [self.join(user) for user in PLAYERS[:2]]
        duellists = tuple(Duellist(user, join.name, join.sheet) for user, join, _ in joins)
        return Move(PLAYERS[0], BeginDuel(duellists, self.any(list(Stakes))))


class AbilityChecker(InvariantChecker):
    """Every fourth seed is a duel."""

    chooser = AbilityChooser
    woken = frozenset()

    def opening(self):
        if self.seed % 4 != 3:
            return super().opening()
        self.fight.gms = []
        return [self.chooser(self.fight, self.rules, self.random).duel()]

    def _check_deaths(self, move, after):
        super()._check_deaths(move, after)
        if isinstance(move.command, RemoveCondition):
            self.woken |= {who.id for who in after.combatants if who.hp <= 0}

    def _check_state(self):
        super()._check_state()
        fight = self.fight
        reader = FightReader(fight, self.rules)
        parked = [unpack_step(step) for pending in fight.questions for step in pending.steps]
        assert fight.interruptions.keys() <= {getattr(step, "token", 0) for step in parked}, (
            "an interruption was left behind"
        )
        for who in fight.combatants:
            most = reader.max_pools(who)
            assert all(0 <= who.pools[pool] <= most[pool] for pool in most), f"pool out of range: {who.pools}"
            assert min(who.temp_hp, who.extra_attacks, who.extra_actions, *who.uses_spent.values()) >= 0
            assert len(roster.summons_of(reader, who)) <= creatures.MAX_SUMMONS_EACH
            assert not who.summoning or who.summoning.summoner in reader.present, "an orphaned summon"
            is_standing = not (fight.questions or fight.ended or reader.is_out(who))
            # Taking a state of 0 HP off by hand is the one way to be left so.
            if who.hp <= 0 and is_standing and who.id not in self.woken:
                states = self.rules.abilities.zero_hp_conditions
                assert any(reader.has(who, name) for name in states), f"standing on no HP: {who.name}"
