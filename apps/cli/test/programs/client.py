"""A 10x10 client on the standard library. It fires at each pair of numbers and prints the reply.
Usage: client.py HOST PORT X Y [X Y ...]"""

import sys
from http.client import HTTPConnection

host, port, *numbers = sys.argv[1:]
for x, y in zip(numbers[::2], numbers[1::2]):
    connection = HTTPConnection(host, int(port))
    connection.request("POST", "/", f"x={x}&y={y}")
    response = connection.getresponse()
    print(response.status, response.read().decode().strip(), flush=True)
    connection.close()
