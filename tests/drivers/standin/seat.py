"""A member in a channel, doing what Discord's client lets a member do."""

from collections import defaultdict
from dataclasses import dataclass

from tests.drivers.standin import payloads
from tests.drivers.standin.exchange import components_of

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
TEXT_INPUT, TEXT_DISPLAY, LABEL, RADIO_GROUP, CHECKBOX = 4, 10, 18, 21, 23


@dataclass
class Upload:
    """A file, as the value of an attachment option or in a form's list of files."""

    name: str
    content: bytes


class Seat:
    """Made by `StandIn.seat`. Each action is sent at once and returns its `Exchange`, to await or not."""

    def __init__(self, discord, member, guild, channel, gm, roles):
        self._discord = discord
        self.user_id = payloads.user_id(member)
        self.guild_id = payloads.guild_id(guild)
        self.channel_id = payloads.channel_id(guild, channel)
        self._forms_seen = {}
        self._user = payloads.user(self.user_id, f"member{member}")
        permissions = payloads.ALL_PERMISSIONS if gm else payloads.MEMBER_PERMISSIONS
        self.context = {
            "application_id": payloads.APPLICATION_ID,
            "version": 1,
            "guild_id": str(self.guild_id),
            "channel_id": str(self.channel_id),
            "channel": payloads.channel(guild, channel),
            "member": payloads.member(self._user, permissions, roles),
            "app_permissions": payloads.ALL_PERMISSIONS,
            "attachment_size_limit": 10 << 20,
            "authorizing_integration_owners": {"0": str(self.guild_id)},
            "context": 0,
            "locale": "en-GB",
        }

    @property
    def messages(self):
        """The channel's messages as they now stand, oldest first, with everyone's private ones."""
        channel = str(self.channel_id)
        return [item for item in self._discord.rest.messages.values() if item["channel_id"] == channel]

    def enter_thread(self, *, private=False):
        """Make the seat's channel a thread. The bot is outside a private one until it is mentioned."""
        kind = payloads.PRIVATE_THREAD if private else payloads.PUBLIC_THREAD
        self.context["channel"] = payloads.thread(self.context["channel"], kind)
        self.context["app_permissions"] = payloads.MEMBER_PERMISSIONS
        if private:
            self._discord.rest.closed.add(self.channel_id)

    def mention_bot(self):
        """Let the bot into the seat's private thread."""
        self._discord.rest.closed.discard(self.channel_id)
        self._discord.gateway.dispatch(self.guild_id, "THREAD_CREATE", self.context["channel"])

    @property
    def notification(self):
        """The text of the latest push to the member's phone, or None."""
        return self._discord.rest.notifications.get(self.user_id)

    @property
    def direct_messages(self):
        """What the bot has sent to the member directly."""
        return [
            each for each in self._discord.rest.messages.values() if each["channel_id"] == str(self.user_id)
        ]

    def slash(self, command, /, **options):
        """Run a command such as "init next". A value is a str, int, float, bool, Seat or Upload."""
        return self._send(COMMAND, self._command(command, options))

    def autocomplete(self, command, option, typed="", /, **others):
        """Type into an option; the suggestions are the exchange's `choices`."""
        return self._send(AUTOCOMPLETE, self._command(command, {**others, option: typed}, focused=option))

    def click(self, message, name, *values):
        """Press a button, or choose `values` from a menu, named by its label, placeholder or custom id.

        A message changes as the bot edits it, so keep a `dict(message)` to click a button that has gone.
        """
        controls = [item for item in components_of(message) if "custom_id" in item]
        for control in controls:
            label = control.get("label", "")
            if name in (label, label.partition(" · ")[0], control.get("placeholder"), control["custom_id"]):
                data = {"custom_id": control["custom_id"], "component_type": control["type"]}
                return self._send(COMPONENT, data | ({"values": values} if values else {}), message=message)
        raise LookupError(f"No {name!r} among {[item.get('label', item['custom_id']) for item in controls]}")

    def submit(self, opened, values):
        """Submit the form that the exchange `opened`, with `values` by label or custom id.

        Text and radio fields take a str, a checkbox a bool, and menus and file uploads a list. As on a
        phone, the other fields hold what they did when this seat first saw a form with the same id.
        """
        form = self._forms_seen.setdefault(opened.modal["custom_id"], opened.modal)
        unused, resolved = dict(values), defaultdict(dict)
        rows = [self._fill(row, unused, resolved) for row in form["components"]]
        if unused:
            raise LookupError(f"The form has no field {list(unused)}.")
        data = {"custom_id": opened.modal["custom_id"], "components": rows, "resolved": resolved}
        source = {"message": opened.payload["message"]} if "message" in opened.payload else {}
        return self._send(MODAL_SUBMIT, data, **source)

    def _fill(self, row, values, resolved):
        if row["type"] == TEXT_DISPLAY:
            return {"type": TEXT_DISPLAY}
        field = next(components_of(row))
        kind, label = field["type"], row.get("label") or field.get("label")
        given = values.pop(label if label in values else field["custom_id"], None)
        chosen = [option["value"] for option in field.get("options", ()) if option.get("default")]
        defaults = {
            TEXT_INPUT: field.get("value") or "",
            RADIO_GROUP: next(iter(chosen), None),
            CHECKBOX: field.get("default", False),
        }
        answer = {"type": kind, "custom_id": field["custom_id"]}
        if kind in defaults:
            answer["value"] = defaults[kind] if given is None else given
        else:
            answer["values"] = chosen if given is None else [self._value(one, resolved)[1] for one in given]
        return {
            "type": row["type"],
            **({"component": answer} if row["type"] == LABEL else {"components": [answer]}),
        }

    def _value(self, value, resolved):
        """Give Discord's option type and wire form of a value, noting in `resolved` what an id stands for."""
        if isinstance(value, Seat):
            resolved["users"][str(value.user_id)] = value._user
            if value.guild_id == self.guild_id:
                resolved["members"][str(value.user_id)] = value.context["member"]
            return 6, str(value.user_id)
        if isinstance(value, Upload):
            attachment = self._discord.host_file(value.name, value.content)
            resolved["attachments"][attachment["id"]] = attachment
            return 11, attachment["id"]
        return {str: 3, int: 4, bool: 5, float: 10}[type(value)], value

    def _command(self, command, values, focused=None):
        name, *path = command.split()
        self._check(command, values)
        options, resolved = [], defaultdict(dict)
        for option, given in values.items():
            kind, value = self._value(given, resolved)
            options.append({"name": option, "type": kind, "value": value, "focused": option == focused})
        for kind, word in enumerate(reversed(path), start=1):
            options = [{"name": word, "type": kind, "options": options}]
        return {
            "id": payloads.APPLICATION_ID,
            "name": name,
            "type": 1,
            "options": options,
            "resolved": resolved,
        }

    def _check(self, command, values):
        """Catch a misspelt command or option, which discord.py would meet with silence."""
        options = self._discord.rest.commands
        # A bot whose database says that its commands are current syncs nothing to a new stand-in.
        if not options:
            return
        for word in command.split():
            options = {option["name"]: option for option in options}[word].get("options", ())
        if unknown := values.keys() - {option["name"] for option in options}:
            raise LookupError(f"/{command} has no option {unknown}.")

    def _send(self, kind, data, **extra):
        identifier = payloads.snowflake(self._discord.delay + self._discord.clock_error)
        payload = {**self.context, "id": identifier, "token": f"t{identifier}", "type": kind, "data": data}
        return self._discord.send(payload | extra)
