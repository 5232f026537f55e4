def run():
    try:
        raise ExceptionGroup("a", [KeyError(1), BaseExceptionGroup("b", [OSError(2), TypeError()])])
    except* KeyError, IndexError:
        raise
    except* OSError as group:
        yield group.split(lambda error: error.args)
        raise ValueError(3) from group
    finally:
        yield


try:
    print(*run())
except ExceptionGroup as left:
    print(left.subgroup(TypeError), left.derive(left.exceptions))
    raise
