"""Stock approaches to any gap, for when no model names better ones."""

from bot.work.brief import Brief, Part

STANCES = (
    Part("The smallest change", "Make the smallest change that could close the gap."),
    Part("Start again", "Set the present version of the part at fault aside, and build it anew."),
    Part("Take away", "Close the gap by removing or simplifying. Add as little as you can."),
    Part("Go to the cause", "Find what lies behind the gap, and change that instead of the place where it shows."),
    Part("Rearrange", "Keep the parts, and change their order or how they are put together."),
    Part("Drop an assumption", "Name something that the present work takes for granted, and do the opposite."),
    Part("Borrow", "Use the way in which another field, or a well-known example, solves the same problem."),
    Part("The worst case first", "Find the one case that is furthest from the criterion, and design for it."),
)


def with_approach(brief: Brief, approach: Part, warning: str) -> Brief:
    return brief.with_part(f"Your approach: {approach.title}", f"{approach.text}\n{warning}")
