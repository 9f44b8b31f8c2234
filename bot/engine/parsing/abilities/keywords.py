"""The words that mean the same in every system."""

# The short form is a name and a single part, with no names in its dice: `Axe +3 1d8 inflicts prone`.
SHORT_FORM_KEYWORDS = ("dc", "cooldown", "duration", "rounds", "save", "half", "heal", "inflicts", "value")

# None of these is a name in a formula or the name of a pool, so a phrase ends when it meets one.
# Stored sheets hold pools, so a word that could be one's name must not be added once this is released.
KEYWORDS = frozenset(
    {
        *SHORT_FORM_KEYWORDS,
        *("then", "on", "or", "and", "when", "whenever", "passive", "if", "unless", "not", "no"),
        *("free", "reaction", "bonus", "action", "actions", "sustain", "sustained", "concentration"),
        *("use", "uses", "once", "twice", "cost", "costs", "spend", "pool"),
        *("day", "daily", "rest", "round", "turn", "turns", "fight", "encounter", "combat", "battle", "per"),
        *("self", "me", "myself", "ally", "allies", "enemy", "enemies", "foe", "foes", "attacker", "all"),
        *("target", "targets", "area", "burst", "radius", "within", "melee", "ranged", "magic"),
        *("hit", "hits", "auto", "chance", "damage", "dmg", "deal", "deals", "heals", "inflict"),
        *("strike", "plus", "temp", "temporary", "revive", "revives", "restore", "restores", "regain"),
        *("give", "gives", "grant", "grants", "gain", "gains", "cleanse", "cleanses", "extra", "reroll"),
        *("push", "pushes", "pull", "pulls", "knockback", "cancel", "summon", "summons", "become"),
        *("becomes", "note", "reminder", "for", "until", "stacks", "start", "end", "each", "every"),
        *("attack", "attacks", "attackers", "defence", "defense", "check", "checks", "saves", "takes"),
        *("healing", "speed", "taunted", "resist", "immune", "weak", "advantage", "disadvantage"),
        *("double", "none", "by", "from", "with", "to", "at", "of", "a", "an", "the", "up", "is", "x"),
        *("swift", "aoe", "touch", "spell", "cd", "always", "while", "till", "lasts", "stacking", "applies"),
        *("take", "taunt", "cannot", "vulnerable", "resistance", "resistant", "regains", "thp", "as"),
        *("in", "has", "have", "below", "under", "above", "over", "removes", "knocks"),
        *("random", "shared", "ongoing", "reduce", "reduces", "reduction"),
    }
)
