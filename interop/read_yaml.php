<?php
// Prints a YAML file as JSON, the way Symfony reads it.
require 'Symfony/Component/Yaml/autoload.php';

echo json_encode(Symfony\Component\Yaml\Yaml::parseFile($argv[1]), JSON_THROW_ON_ERROR);
