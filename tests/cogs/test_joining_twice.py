"""Join, pressed by someone who is already in the fight."""


async def test_join_after_taking_a_preset_says_so_instead_of_offering_the_presets_again(club):
    opened = (await club.slash(club.gm, "init start")).public
    await club.slash(club.ana, "init join", character="Ranger", dice=[9])
    assert (await club.click(club.ana, opened, "Join")).refused("Ana is already in this fight")
    assert "Ranger" in (await club.click(club.ben, opened, "Join")).private.buttons
