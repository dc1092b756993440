// Package pb holds the messages of Spark 4.1's Connect protocol, for Shoal's server and its client alike.
//
// generate.py writes them from the descriptors in PySpark. They are registered as shoal.connect.*, so that a program
// may link another Spark Connect library too; the bytes on the wire are the same. The messages for streaming, machine
// learning and pipelines have no fields here, since Shoal only refuses them.
package pb

// Service is the name of the gRPC service. The full name of a method is /Service/Method.
const Service = "spark.connect.SparkConnectService"
