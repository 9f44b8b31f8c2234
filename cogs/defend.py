"""`/defend`, and the buttons that answer a question."""

from discord import app_commands

from bot.engine.commands.answers import Answer, Defend
from bot.ui import suggestions
from bot.ui.components import Reply
from bot.ui.controls.fights import AnswerButton, AnswerMenu
from bot.ui.dispatch.context import InteractionContext
from bot.ui.dispatch.dispatcher import Cog, on_component, slash_handler
from bot.ui.dispatch.play import play


class DefendCog(Cog):
    """Answers to open questions."""

    @app_commands.command()
    @app_commands.describe(
        method="One of the question's answers, such as save, or a trigger's name",
        who="Who answers, if not obvious",
        always="True: answer this way from now on, unasked. False: ask me again",
    )
    @app_commands.autocomplete(method=suggestions.answers, who=suggestions.one_controlled)
    @slash_handler
    async def defend(
        self,
        context: InteractionContext,
        method: str = "",
        who: str | None = None,
        always: bool | None = None,
    ) -> Reply:
        """Answer your oldest open question, or with none open take the defensive action."""
        return await play(context, Defend(method, who, always))

    @on_component(AnswerButton)
    async def answer(self, context: InteractionContext, pressed: AnswerButton) -> Reply:
        """Answer the question that the button was made for."""
        return await play(
            context,
            Answer(pressed.question, pressed.choice),
            pressed.fight,
            retiring=pressed.answers_same_question,
        )

    @on_component(AnswerMenu)
    async def answer_from_menu(self, context: InteractionContext, picked: AnswerMenu) -> Reply:
        """Answer as the button for the chosen line would."""
        return await self.answer(context, AnswerButton(picked.fight, picked.question, context.chosen))
