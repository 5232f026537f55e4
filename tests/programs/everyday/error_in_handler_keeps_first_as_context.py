# for libmpy
def port_of(settings):
    try:
        return settings["port"]
    except KeyError:
        raise ValueError("no port")


try:
    port_of({})
except ValueError as error:
    print(type(error.__context__).__name__, error.__cause__)
