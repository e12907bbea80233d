"""The human joints that published metrics and angles are defined on. Other skeletons do without them."""

SIDES = ("left", "right")

TORSO = ("pelvis", "neck")
TORSO_DIAGONAL = ("left_hip", "right_shoulder")


def _both_sides(*chains: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [tuple(name.replace("*", side) for name in chain) for chain in chains for side in SIDES]


PROPORTION_LIMBS = _both_sides(
    ("pelvis", "*_hip"),
    ("*_hip", "*_knee"),
    ("*_knee", "*_ankle"),
    ("chest", "*_shoulder"),
    ("*_shoulder", "*_elbow"),
    ("*_elbow", "*_wrist"),
)
PCP_LIMBS = {
    "upper_arm": _both_sides(("*_shoulder", "*_elbow")),
    "lower_arm": _both_sides(("*_elbow", "*_wrist")),
    "upper_leg": _both_sides(("*_hip", "*_knee")),
    "lower_leg": _both_sides(("*_knee", "*_ankle")),
}
REGIONS = {
    "torso": ("pelvis", "chest", "neck"),
    "arms": sum(_both_sides(("*_shoulder", "*_elbow", "*_wrist")), ()),
    "legs": sum(_both_sides(("*_hip", "*_knee", "*_ankle")), ()),
}
HEAD_END = ("neck", "chest", "left_shoulder", "right_shoulder")
FOOT_END = ("pelvis", *REGIONS["legs"])
# The angle at each middle joint.
ANGLES = _both_sides(
    ("*_hip", "*_shoulder", "*_elbow"),
    ("*_shoulder", "*_elbow", "*_wrist"),
    ("*_shoulder", "*_hip", "*_knee"),
    ("*_hip", "*_knee", "*_ankle"),
)


def is_human(joints: tuple[str, ...]) -> bool:
    return set(REGIONS["arms"]) <= set(joints)
