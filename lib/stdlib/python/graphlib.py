"""Topological sorting."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

__all__ = ["CycleError", "TopologicalSorter"]


class CycleError(ValueError):
    pass


class TopologicalSorter:
    def __init__(self, graph: Any = None) -> None:
        self._followers: dict[Any, list[Any]] = {}
        self._awaited: dict[Any, int] = {}  # How many predecessors of each node are not done.
        self._ready: list[Any] | None = None  # None until prepare().
        self._in_progress: set[Any] = set()
        self._finished: set[Any] = set()
        for node, predecessors in (graph or {}).items():
            self.add(node, *predecessors)

    def __class_getitem__(cls, parameters: Any) -> Any:
        from types import GenericAlias

        return GenericAlias(cls, parameters)

    def add(self, node: Any, *predecessors: Any) -> None:
        if self._ready is not None:
            raise ValueError("Nodes cannot be added after a call to prepare()")
        for each in (node, *predecessors):
            self._followers.setdefault(each, [])
            self._awaited.setdefault(each, 0)
        self._awaited[node] += len(predecessors)
        for each in predecessors:
            self._followers[each].append(node)

    def prepare(self) -> None:
        if self._in_progress or self._finished:
            raise ValueError("cannot prepare() after starting sort")
        self._ready = [node for node, count in self._awaited.items() if count == 0]
        if cycle := self._some_cycle():
            raise CycleError("nodes are in a cycle", cycle)

    def _some_cycle(self) -> list[Any]:
        """A depth-first search, in which `path` maps each node to its unvisited followers."""
        explored = set()
        roots = iter(self._followers)
        path: dict[Any, Iterator[Any]] = {}
        while True:
            for node in next(reversed(path.values())) if path else roots:
                if node in path:
                    nodes = list(path)
                    return [*nodes[nodes.index(node) :], node]
                if node not in explored:
                    path[node] = iter(self._followers[node])
                    break
            else:
                if not path:
                    return []
                explored.add(path.popitem()[0])

    def _prepared(self) -> list[Any]:
        if self._ready is None:
            raise ValueError("prepare() must be called first")
        return self._ready

    def is_active(self) -> bool:
        return bool(self._prepared() or self._in_progress)

    __bool__ = is_active

    def get_ready(self) -> tuple[Any, ...]:
        nodes, self._ready = tuple(self._prepared()), []
        self._in_progress.update(nodes)
        return nodes

    def done(self, *nodes: Any) -> None:
        ready = self._prepared()
        for node in nodes:
            self._finish(node)
            for follower in self._followers[node]:
                self._awaited[follower] -= 1
                if self._awaited[follower] == 0:
                    ready.append(follower)

    def _finish(self, node: Any) -> None:
        if node not in self._followers:
            raise ValueError(f"node {node!r} was not added using add()")
        if node in self._finished:
            raise ValueError(f"node {node!r} was already marked done")
        if node not in self._in_progress:
            raise ValueError(f"node {node!r} was not passed out (still not ready)")
        self._in_progress.remove(node)
        self._finished.add(node)

    def static_order(self) -> Iterator[Any]:
        self.prepare()
        while batch := self.get_ready():
            yield from batch
            self.done(*batch)
