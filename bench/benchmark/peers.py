"""The classic compilers, and how each is called."""

from collections import namedtuple

from .timing import Failure, timed

Peer = namedtuple("Peer", "title geometry vis fast_vis light")

PEERS = {
    "source": Peer("Valve", ["vbsp"], "vvis", "vvis -fast", "vrad"),
    "goldsrc": Peer("SDHLT", ["sdHLCSG", "sdHLBSP"], "sdHLVIS -full", "sdHLVIS -fast", "sdHLRAD -extra"),
    "quake": Peer("ericw-tools", ["qbsp"], "vis -nostate", "vis -nostate -fast", "light -extra -bounce"),
}


class PeerFailure(Failure):
    """A classic tool is missing, or refused a map, which is no fault of mapc's."""


class Peers:
    def __init__(self, folder, cap):
        self.folder, self.cap = folder.resolve(), cap

    def run(self, line, level, file, capped=True):
        program, *flags = line.split()
        flags += ["-game", level.game] if level.family == "source" and level.game else []
        flags += [flag[1:] for flag in level.flags if flag in ("--hdr", "--both")] if program == "vrad" else []
        command = [self.folder / program, "-threads", 1, *flags, file]
        try:
            return timed(command, file.with_name(program + ".txt"), self.cap if capped else None)
        except Failure as failure:
            raise PeerFailure(str(failure)) from None

    def vis(self, level, bsp):
        return self.run(PEERS[level.family].vis, level, bsp)

    def build(self, level, source):
        """The cost of each phase that was reached. The BSP is written beside the source."""
        peer, bsp = PEERS[level.family], source.with_suffix(".bsp")
        steps = []
        for line in peer.geometry:
            steps.append(self.run(line, level, source))
            if steps[-1]["capped"]:
                return {"geometry": in_turn(steps)}
        costs = {"geometry": in_turn(steps), "vis": self.vis(level, bsp)}
        if costs["vis"]["capped"]:
            # Without a PVS, some compilers bounce no light.
            self.run(peer.fast_vis, level, bsp, capped=False)
        return {**costs, "light": self.run(peer.light, level, bsp)}


def in_turn(costs):
    """The cost of programs that run one after another."""
    joins = {"cpu": sum, "wall": sum, "peak_mb": max, "capped": any}
    return {key: join(cost[key] for cost in costs) for key, join in joins.items()}
