"""Writes this folder's *.pb.go files from the descriptors in PySpark, which hold the protocol's names and numbers.

Run it with a Python that has pyspark[connect] 4.1, and with `go` on the PATH:

    python generate.py
"""

import importlib
import subprocess
from pathlib import Path

from google.protobuf import any_pb2
from google.protobuf.compiler.plugin_pb2 import (
    CodeGeneratorRequest,
    CodeGeneratorResponse,
)
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto

# Each file follows those that it imports.
FILES = ["common", "types", "expressions", "catalog", "ml_common", "relations", "ml", "pipelines", "commands", "base"]
GO_PACKAGE = "github.com/shoal-engine/shoal/dataframe/internal/connect/pb"
# Shoal refuses these parts of the protocol by name, so it needs none of their fields.
REFUSED = ("Ml", "Pipeline", "Streaming", "WriteStream", "CreateResourceProfile", "ApplyInPandasWithState", "TransformWithState")


def renamed(name: str) -> str:
    """Moves a file or type out of Spark's namespace, since a program panics if two packages register one name."""
    return name.replace("spark/connect/", "shoal/connect/").replace("spark.connect", "shoal.connect")


def adapt(message: DescriptorProto) -> None:
    if message.name.startswith(REFUSED):
        message.CopyFrom(DescriptorProto(name=message.name))
    for field in message.field:
        if field.type_name:
            field.type_name = renamed(field.type_name)
    for nested in message.nested_type:
        adapt(nested)


def used_types(message: DescriptorProto) -> set[str]:
    """The names of the top-level types that a message refers to."""
    own = {field.type_name.split(".")[3] for field in message.field if field.type_name}
    return own.union(*map(used_types, message.nested_type))


def load(name: str) -> FileDescriptorProto:
    module = importlib.import_module(f"pyspark.sql.connect.proto.{name}_pb2")
    file = FileDescriptorProto.FromString(module.DESCRIPTOR.serialized_pb)
    file.name, file.package = renamed(file.name), renamed(file.package)
    file.dependency[:] = [renamed(path) for path in file.dependency if "timestamp" not in path]
    file.ClearField("options")
    file.ClearField("service")
    file.options.go_package = GO_PACKAGE
    for message in file.message_type:
        adapt(message)
    return file


def drop_unused(files: list[FileDescriptorProto]) -> None:
    """Removes the messages that no request or response can hold."""
    messages = {message.name: message for file in files for message in file.message_type}
    used: set[str] = set()
    pending = {name for name in messages if name.endswith(("Request", "Response"))}
    while pending:
        name = pending.pop()
        used.add(name)
        if name in messages:
            pending |= used_types(messages[name]) - used
    for file in files:
        for kinds in (file.message_type, file.enum_type):
            for unused in [kind for kind in kinds if kind.name not in used]:
                kinds.remove(unused)


def main() -> None:
    files = [load(name) for name in FILES]
    drop_unused(files)
    request = CodeGeneratorRequest(
        parameter="paths=source_relative",
        file_to_generate=[file.name for file in files],
        proto_file=[FileDescriptorProto.FromString(any_pb2.DESCRIPTOR.serialized_pb), *files],
    )
    folder = Path(__file__).parent
    plugin = ["go", "run", "google.golang.org/protobuf/cmd/protoc-gen-go"]
    output = subprocess.check_output(plugin, input=request.SerializeToString(), cwd=folder)
    response = CodeGeneratorResponse.FromString(output)
    if response.error:
        raise SystemExit(response.error)
    for generated in response.file:
        (folder / Path(generated.name).name).write_text(generated.content)


if __name__ == "__main__":
    main()
